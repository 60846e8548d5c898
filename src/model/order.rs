//! Fractional indexes, which give items their order from back to front.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

/// A key begins with this many hexadecimal digits, which are its whole part plus 2^63.
const WHOLE_DIGITS: usize = 16;
/// Whole parts stay within this, so that there is always room in front and behind.
const MAX_WHOLE: i64 = 1 << 62;

/// An item's place in its layer. There is always another key between two, so reordering rewrites only
/// what moves. As text, keys sort in the same order as they do here.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct OrderKey {
    whole: i64,
    /// The hexadecimal digits after the point, of which the last is not 0. Most keys have none.
    fraction: Option<Arc<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("an order key is malformed")]
pub struct InvalidOrderKey;

impl OrderKey {
    pub fn parse(text: &str) -> Result<Self, InvalidOrderKey> {
        let is_hexadecimal = text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
        let (whole, fraction) =
            text.split_at_checked(WHOLE_DIGITS).filter(|_| is_hexadecimal).ok_or(InvalidOrderKey)?;
        let whole =
            i64::MIN.wrapping_add_unsigned(u64::from_str_radix(whole, 16).map_err(|_| InvalidOrderKey)?);
        let key = Self::from_parts(whole, fraction);
        if (-MAX_WHOLE..=MAX_WHOLE).contains(&whole) { Ok(key) } else { Err(InvalidOrderKey) }
    }

    /// Returns the key that has the value of `number`.
    pub fn from_number(number: f64) -> Self {
        // A number with a fraction has 52 binary places at most, unless it is between -1 and 1.
        let fraction = ((number - number.floor()) * 2f64.powi(64)) as u64;
        Self::from_parts((number.floor() as i64).clamp(-MAX_WHOLE, MAX_WHOLE), &format!("{fraction:016x}"))
    }

    /// Returns the greatest whole number that is not above the key.
    pub fn whole(&self) -> i64 {
        self.whole
    }

    /// Returns `count` keys that are evenly spaced between `low` and `high`, which must be greater.
    pub fn between(low: &Self, high: &Self, count: usize) -> Vec<Self> {
        let [low, high] = [low, high].map(Self::to_string);
        // These further digits leave room for `count` keys in even the smallest gap.
        let digits = low.len().max(high.len()) + (count + 1).ilog(16) as usize + 1;
        let number =
            |key: String| BigUint::parse_bytes(format!("{key:0<digits$}").as_bytes(), 16).unwrap_or_default();
        let low = number(low);
        let gap = number(high) - &low;
        let key = |index: usize| Self::parse(&format!("{:0digits$x}", &low + &gap * index / (count + 1)));
        (1..=count).flat_map(key).collect()
    }

    fn from_parts(whole: i64, fraction: &str) -> Self {
        let fraction = fraction.trim_end_matches('0');
        Self { whole, fraction: (!fraction.is_empty()).then(|| Arc::new(fraction.into())) }
    }
}

impl From<i64> for OrderKey {
    fn from(whole: i64) -> Self {
        Self { whole: whole.clamp(-MAX_WHOLE, MAX_WHOLE), fraction: None }
    }
}

impl fmt::Display for OrderKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fraction = self.fraction.as_ref().map_or("", |digits| digits.as_str());
        write!(out, "{:016x}{fraction}", self.whole.abs_diff(i64::MIN))
    }
}

impl From<OrderKey> for String {
    fn from(key: OrderKey) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for OrderKey {
    type Error = InvalidOrderKey;

    fn try_from(text: String) -> Result<Self, InvalidOrderKey> {
        Self::parse(&text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(16))]

        #[test]
        fn keys_never_run_out_and_sort_like_their_text(splits in prop::collection::vec((1..40usize, any::<prop::sample::Index>()), 300)) {
            let mut gap = [OrderKey::from(-1), OrderKey::from(1)];
            for (count, index) in splits {
                let [low, high] = gap;
                let keys = [vec![low.clone()], OrderKey::between(&low, &high, count), vec![high]].concat();
                prop_assert_eq!(keys.len(), count + 2);
                prop_assert!(keys.is_sorted_by(|a, b| a < b && a.to_string() < b.to_string()));
                let index = index.index(count + 1);
                gap = [index, index + 1].map(|index| OrderKey::parse(&keys[index].to_string()).unwrap());
                prop_assert_eq!(&gap[..], &keys[index..=index + 1]);
            }
        }
    }

    #[test]
    fn numbers_keep_their_order() {
        let keys = [-1e30, -2.5, -1.0, -1e-9, 0.0, 1.0 / 3.0, 7.0, 7.0f64.next_up(), 1e30]
            .map(OrderKey::from_number);
        assert!(keys.is_sorted_by(|a, b| a < b));
        assert_eq!(OrderKey::from_number(2.5).to_string(), "80000000000000028");
    }
}
