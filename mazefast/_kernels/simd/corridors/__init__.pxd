# A search of lattice mazes that fills their dead ends and walks the corridors that are left.
