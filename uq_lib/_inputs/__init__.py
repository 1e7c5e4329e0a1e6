"""Convert and check every input, so that the rest of the library can trust its arrays.

Each function takes the value and the name of the argument it arrived in. A result may share
memory with the caller's array: never write into it, and copy it before keeping it.
"""

from uq_lib._inputs.arrays import *
from uq_lib._inputs.groups import *
from uq_lib._inputs.labels import *
from uq_lib._inputs.logits import *
from uq_lib._inputs.messages import *
from uq_lib._inputs.options import *
from uq_lib._inputs.probabilities import *
