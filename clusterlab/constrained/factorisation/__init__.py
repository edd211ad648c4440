"""Methods that cluster by factorising a matrix, with pairs as soft penalties."""
