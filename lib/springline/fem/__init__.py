"""An elasto-plastic finite-element solver that knows no tunnels. Tension is positive."""
