"""The models of Ferner and Wegenkittl's paper."""
