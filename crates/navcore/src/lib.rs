//! Pathfinding over baked sectors.
