"""Reward routing and reinforcement learning."""
