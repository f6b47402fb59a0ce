"""Arrays, frames and files, turned into batches of validated columns."""
