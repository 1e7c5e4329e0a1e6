"""What the checks share: the rows, the ways to divide them, and the test of a gap."""
