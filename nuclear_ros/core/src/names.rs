//! Readable names from the compiler's type names.

/// A type's name as logs and graphs show it, without any module path: `a::Tagged<b::Left>` becomes
/// `Tagged<Left>`. Recordings store such names, so the rule will not change.
pub fn short_type_name(name: &str) -> String {
    let mut short = String::with_capacity(name.len());
    let mut segments = name.split("::").peekable();
    while let Some(segment) = segments.next() {
        let is_module = segments.peek().is_some();
        short += if is_module {
            segment.trim_end_matches(|c: char| c.is_alphanumeric() || "_{}".contains(c))
        } else {
            segment
        };
    }
    short
}

/// The bare name of the function whose type is `F`.
pub(crate) fn of_function<F>() -> &'static str {
    bare(std::any::type_name::<F>())
}

fn bare(mut name: &str) -> &str {
    if name.ends_with('>') {
        let mut depth = 0;
        let opening = name.rfind(|c| {
            depth += i32::from(c == '>') - i32::from(c == '<');
            depth == 0
        });
        name = &name[..opening.unwrap_or(name.len())];
    }
    let name = name.rsplit("::").next().unwrap_or(name);
    name.trim_matches(['{', '}'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_go_at_every_depth() {
        let name = "a::b::{{closure}}::Pair<c::Left, (d::E, [u8; 3])>";
        assert_eq!(short_type_name(name), "Pair<Left, (E, [u8; 3])>");
        assert_eq!(
            short_type_name("std_msgs/msg/String"),
            "std_msgs/msg/String"
        );
    }

    #[test]
    fn functions_are_named_without_type_or_arguments() {
        fn name<F>(_: F) -> &'static str {
            of_function::<F>()
        }
        assert_eq!(name(Vec::<String>::len), "len");
        assert_eq!(name(std::mem::drop::<Vec<String>>), "drop");
        assert_eq!(name(|| ()), "closure");
    }
}
