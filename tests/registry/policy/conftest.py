from registries import registry  # noqa: F401
