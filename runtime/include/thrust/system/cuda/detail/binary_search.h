// Thrust's generic version serves.
