"""The parts that a spec is written with."""
