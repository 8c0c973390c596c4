"""The Rete network, and the tables in which the values of RL rules are looked up."""
