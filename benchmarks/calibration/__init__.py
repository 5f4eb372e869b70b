"""How often each check is right, on tables whose faults are known."""
