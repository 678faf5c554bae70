"""What is known of a kernel from its name. Nothing here needs compiling."""


def is_positive_semidefinite(name: str, coef0: float) -> bool:
    """If so, training is a convex problem."""
    return name != "sigmoid" and not (name == "poly" and coef0 < 0)
