"""What every report is made of: findings, sections, charts, and the page that lays them out."""

from uq_lib.auditing.page.charts import Curve, IntervalChart, LineChart
from uq_lib.auditing.page.layout import Page
from uq_lib.auditing.page.sections import Finding, Section, plain_data

__all__ = ["Curve", "Finding", "IntervalChart", "LineChart", "Page", "Section", "plain_data"]
