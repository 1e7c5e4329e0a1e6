"""The parser that the build reads pages with, for tools that need a page's blocks."""

from markdown_it.renderer import RendererHTML
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

EXTENSIONS = {"colon_fence", "deflist", "dollarmath"}  # as in _config.yml
# A token's ``map`` is its range of lines. Inline tokens have no position, so they are not made.
MYST = create_md_parser(MdParserConfig(enable_extensions=EXTENSIONS), RendererHTML).disable(
    "inline"
)
