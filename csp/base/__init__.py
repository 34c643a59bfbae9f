"""What every other layer stands on: geometry, text, time, limits and errors."""
