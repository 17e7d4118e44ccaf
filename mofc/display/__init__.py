"""What people look at: progress, tables, pictures and the plan viewer."""
