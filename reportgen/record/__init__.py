"""The audit record: all that passes from the evaluator to the renderer, and what `-o audit.json` saves.

It holds aggregates and codes only. What is unsafe to publish never enters it.
"""
