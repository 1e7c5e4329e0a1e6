"""Convert and check every input, so that the rest of the library can trust its arrays.

Each function takes the value and the name of the argument it arrived in. A result may share
memory with the caller's array: never write into it, and copy it before keeping it.
"""

from uq_lib._inputs.arrays import (
    Bools,
    Floats,
    Ints,
    any_single,
    as_array,
    as_intervals,
    as_positive_vector,
    as_vector,
    from_tensor,
    n_columns,
    same_length,
    spacing,
    weighted_rows,
)
from uq_lib._inputs.groups import as_groups, find_groups
from uq_lib._inputs.labels import Classes, as_classes, as_labels, require_classes
from uq_lib._inputs.logits import (
    as_labelled_logits,
    as_log_odds,
    as_logit_array,
    as_logits,
    class_logits,
    log_odds,
    require_possible,
)
from uq_lib._inputs.messages import listing, warn
from uq_lib._inputs.options import (
    SetOnce,
    as_alpha,
    as_count,
    as_fraction,
    as_number,
    fitted,
    one_of,
)
from uq_lib._inputs.probabilities import (
    as_binary_forecast,
    as_class_forecast,
    as_class_probabilities,
    as_fractions,
    as_probabilities,
    as_unit_array,
    require_columns,
    require_rows_sum_to_one,
)
