//! Solvers for least-squares problems whose unknowns are tied to targets and to each other.

use wayline_graph::{Interrupt, Interrupted};

/// The problem of minimising `Σ weight (x - target)² + Σ stiffness (x[a] - x[b])²`.
#[derive(Default)]
pub struct LaplacianSystem {
    /// The weight of each unknown.
    pub weights: Vec<f64>,
    /// The product of each unknown's weight and target.
    pub weighted_targets: Vec<f64>,
    /// Two unknowns, and the stiffness between them.
    pub links: Vec<([u32; 2], f64)>,
}

impl LaplacianSystem {
    /// Improves `values` by Jacobi-preconditioned conjugate gradients, until none would move by more
    /// than `tolerance` on its own. An unknown without a weight or a link keeps its value.
    pub fn solve(
        &self,
        values: &mut [f64],
        tolerance: f64,
        max_iterations: usize,
        interrupt: &Interrupt,
    ) -> Result<(), Interrupted> {
        let mut inverse_diagonal = self.weights.clone();
        for &(ends, stiffness) in &self.links {
            ends.iter().for_each(|&end| inverse_diagonal[end as usize] += stiffness);
        }
        inverse_diagonal
            .iter_mut()
            .filter(|entry| **entry > 0.0)
            .for_each(|entry| *entry = entry.recip());

        let mut product = vec![0.0; values.len()];
        self.multiply(values, &mut product);
        let mut residuals =
            Vec::from_iter(self.weighted_targets.iter().zip(&product).map(|(a, b)| a - b));
        let (mut direction, mut previous_norm) = (vec![0.0; values.len()], f64::INFINITY);
        for _ in 0..max_iterations {
            interrupt.check()?;
            let (mut norm, mut is_converged) = (0.0, true);
            for (residual, inverse) in residuals.iter().zip(&inverse_diagonal) {
                norm += residual * residual * inverse;
                is_converged &= (residual * inverse).abs() <= tolerance;
            }
            if is_converged {
                break;
            }
            let momentum = norm / std::mem::replace(&mut previous_norm, norm);
            for (entry, (residual, inverse)) in
                direction.iter_mut().zip(residuals.iter().zip(&inverse_diagonal))
            {
                *entry = residual * inverse + momentum * *entry;
            }
            let step = norm / self.multiply(&direction, &mut product);
            for ((value, residual), (entry, product)) in
                values.iter_mut().zip(&mut residuals).zip(direction.iter().zip(&product))
            {
                (*value, *residual) = (*value + step * entry, *residual - step * product);
            }
        }
        Ok(())
    }

    /// Writes the system's matrix times `vector` to `product`, and returns the dot product of the two.
    fn multiply(&self, vector: &[f64], product: &mut [f64]) -> f64 {
        let mut energy = 0.0;
        for (entry, (weight, value)) in product.iter_mut().zip(self.weights.iter().zip(vector)) {
            *entry = weight * value;
            energy += *entry * value;
        }
        for &([a, b], stiffness) in &self.links {
            let difference = vector[a as usize] - vector[b as usize];
            product[a as usize] += stiffness * difference;
            product[b as usize] -= stiffness * difference;
            energy += stiffness * difference * difference;
        }
        energy
    }
}

/// The same problem for a chain of unknowns with weight 1 and equal links, between two fixed ends.
#[derive(Default)]
pub struct ChainSolver {
    factors: Vec<f64>,
    values: Vec<f64>,
}

impl ChainSolver {
    /// Returns the solution for `targets`, of which there must be at least one, by the Thomas algorithm.
    pub fn solve(
        &mut self,
        targets: impl Iterator<Item = f32>,
        stiffness: f64,
        [start, end]: [f64; 2],
    ) -> &[f64] {
        self.factors.clear();
        self.values.clear();
        let (mut factor, mut value) = (0.0, start);
        for target in targets {
            let inverse_pivot = (1.0 + stiffness * (2.0 - factor)).recip();
            (factor, value) = (
                stiffness * inverse_pivot,
                (f64::from(target) + stiffness * value) * inverse_pivot,
            );
            self.factors.push(factor);
            self.values.push(value);
        }
        let mut next = end;
        for (value, factor) in self.values.iter_mut().zip(&self.factors).rev() {
            *value += factor * next;
            next = *value;
        }
        &self.values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_solvers_agree_on_a_chain() {
        let mut rng = fastrand::Rng::with_seed(0);
        for count in 1..40 {
            let (targets, stiffness) =
                (Vec::from_iter((0..count + 2).map(|_| rng.f32() * 100.0)), rng.f64() * 50.0);
            let weights = Vec::from_iter(
                (0..count + 2).map(|index| if index % (count + 1) == 0 { 1e12 } else { 1.0 }),
            );
            let system = LaplacianSystem {
                weighted_targets: weights
                    .iter()
                    .zip(&targets)
                    .map(|(weight, &it)| weight * f64::from(it))
                    .collect(),
                weights,
                links: (0..=count as u32).map(|index| ([index, index + 1], stiffness)).collect(),
            };
            let mut values = vec![0.0; count + 2];
            system.solve(&mut values, 1e-9, 1_000, &Interrupt::default()).unwrap();
            let (mut solver, ends) =
                (ChainSolver::default(), [targets[0].into(), targets[count + 1].into()]);
            let expected = solver.solve(targets[1..=count].iter().copied(), stiffness, ends);
            assert!(
                expected.iter().zip(&values[1..]).all(|(a, b)| (a - b).abs() < 1e-4),
                "{count}"
            );
        }
    }
}
