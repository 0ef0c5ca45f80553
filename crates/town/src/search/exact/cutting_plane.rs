//! The convex set of points that may still hold the least value of a convex function.

pub(super) struct Polygon(Vec<[f64; 2]>);

impl Polygon {
    pub fn square(side: f64) -> Self {
        Self(vec![[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]])
    }

    fn sides(&self) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    /// The centre of gravity, unless there is next to no area left.
    pub fn centre(&self) -> Option<[f64; 2]> {
        let origin = *self.0.first()?;
        let (mut area, mut moment) = (0.0, [0.0; 2]);
        for (from, to) in self.sides() {
            let [from, to] = [from, to].map(|corner| [corner[0] - origin[0], corner[1] - origin[1]]);
            let triangle = (from[0] * to[1] - from[1] * to[0]) / 2.0;
            area += triangle;
            moment = [0, 1].map(|axis| moment[axis] + triangle * (from[axis] + to[axis]) / 3.0);
        }
        (area > 0.1).then(|| [0, 1].map(|axis| origin[axis] + moment[axis] / area))
    }

    /// Keeps the points that lie at most `height` above `point` on a plane of that `slope`.
    pub fn cut(&mut self, point: [f64; 2], slope: [f64; 2], height: f64) {
        let rise =
            |corner: [f64; 2]| (corner[0] - point[0]) * slope[0] + (corner[1] - point[1]) * slope[1] - height;
        let mut kept = Vec::new();
        for (from, to) in self.sides() {
            if rise(from) <= 0.0 {
                kept.push(from);
            }
            if (rise(from) <= 0.0) != (rise(to) <= 0.0) {
                let part = rise(from) / (rise(from) - rise(to));
                kept.push([0, 1].map(|axis| from[axis] + part * (to[axis] - from[axis])));
            }
        }
        self.0 = kept;
    }
}
