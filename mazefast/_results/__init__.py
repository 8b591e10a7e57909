"""The public results. Each wraps the answer of a query, and knows its maze."""
