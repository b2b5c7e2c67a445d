"""Sites, cameras and their recordings: upload, playback, and the lines and zones drawn on a picture."""
