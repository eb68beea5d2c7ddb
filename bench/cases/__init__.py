"""The inputs: seven that rowcall is tuned on, and nine other shapes on which it must not lose."""

from bench.cases import delimited, fixed, keyvalue

MAIN = [delimited.PIPE, delimited.QUOTED, delimited.FLOATS, fixed.BATCHES, fixed.ORDERS, keyvalue.SETS]
TUNED = [*MAIN, fixed.SINGLE]
SHAPES = [*delimited.SHAPES, fixed.MANY_TYPES]
BY_NAME = {case.name: case for case in TUNED + SHAPES}
