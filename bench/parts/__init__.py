"""The parts of bench/run, and what they share."""
