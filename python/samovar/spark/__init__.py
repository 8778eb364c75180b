"""The Spark side of `samovar run --engine spark`. docs/spark.md describes it.

Spark places, shuffles and retries. The engine cuts the plan and does all the work on rows, so nothing here knows what
the bytes that it carries mean.
"""

from samovar.spark.application import Application

__all__ = ["Application"]
