"""Write tasks and trajectories in the formats that trainers take."""
