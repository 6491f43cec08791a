//! The count, minimum, mean and maximum of some numbers.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueSummary {
    pub count: u64,
    sum: i64,
    min: i32,
    max: i32,
}

impl Default for ValueSummary {
    fn default() -> Self {
        Self {
            count: 0,
            sum: 0,
            min: i32::MAX,
            max: i32::MIN,
        }
    }
}

impl ValueSummary {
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
        self.count += other.count;
        self.sum += other.sum;
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }

    pub fn range(&self) -> Option<[i64; 2]> {
        if self.count == 0 {
            return None;
        }
        Some([self.min.into(), self.max.into()])
    }

    pub fn mean(&self) -> Option<f64> {
        if self.count == 0 {
            return None;
        }
        Some(self.sum as f64 / self.count as f64)
    }
}
