"""What an estimator is given in place of the encoded table. Each encoder is learnt from training rows."""
