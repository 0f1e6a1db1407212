"""Standing orders. `reading` has the ways to write them all."""
