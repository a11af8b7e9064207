# The prefix renames the Broker, and leaves the Trigger behind. `check` reports that.
namePrefix: prod-
resources: [../base]
