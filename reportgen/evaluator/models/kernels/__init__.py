"""Compiled passes over tree ensembles. They know arrays only: no estimators, schemas or scores."""
