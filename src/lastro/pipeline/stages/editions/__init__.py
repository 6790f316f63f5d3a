"""The part of the verify stage that places a document in time, and what tells of an update."""
