//! The count, least, mean and greatest of some numbers.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    pub count: u64,
    sum: i64,
    min: i32,
    max: i32,
}

impl Default for Summary {
    fn default() -> Self {
        Self {
            count: 0,
            sum: 0,
            min: i32::MAX,
            max: i32::MIN,
        }
    }
}

impl Summary {
    #[inline(always)]
    pub fn add(&mut self, value: i32) {
        self.join(&Self {
            count: 1,
            sum: value.into(),
            min: value,
            max: value,
        });
    }

    #[inline(always)]
    pub fn join(&mut self, other: &Self) {
        (self.count, self.sum) = (self.count + other.count, self.sum + other.sum);
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
    }

    pub fn range(&self) -> Option<[i64; 2]> {
        (self.count > 0).then_some([self.min.into(), self.max.into()])
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}
