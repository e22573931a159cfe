"""cellcheck's reference agent as a local sandbox for tests. The manual's page is docs/python.md."""

from cellcheck.agent import Agent, AgentError

__all__ = ["Agent", "AgentError"]
