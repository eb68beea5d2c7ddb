"""An input for each feature of the layout language that the main inputs leave out. No peer reads these."""

from bench.features import keys, nacha, public

ALL = [*public.FEATURES, nacha.NACHA, *keys.FEATURES]
BY_NAME = {feature.name: feature for feature in ALL}
