"""What a captioner wrote about incidents, recordings and moments."""
