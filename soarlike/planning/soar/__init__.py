"""Planning in the architecture: PDDL as Soar rules, and the planner's advice on a tie."""
