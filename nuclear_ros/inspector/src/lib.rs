//! A web page that shows a running plant. Use it through the `nuclear_ros` crate.
