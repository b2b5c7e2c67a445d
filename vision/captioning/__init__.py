"""Describes a frame in words, with an attention LSTM and a language LSTM over an encoder's features."""
