"""The planner beside worlds: any PDDL problem as one, pictures of plans, and an experiment."""
