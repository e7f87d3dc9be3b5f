"""What a registry needs around a scan: policy, changes, dependencies and locks."""
