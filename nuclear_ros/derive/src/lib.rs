//! The `Message` derive macro of `nuclear_ros`. Use it through that crate.

#![forbid(unsafe_code)]

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Expr, LitStr, Path, parse_macro_input, parse_quote};

/// Makes a type a message.
///
/// | Option | Meaning |
/// |---|---|
/// | `#[message(name = "robot/Ball")]` | The name in logs and graphs. The default is the type's. |
/// | `#[message(stamp = self.taken_at)]` | When the data was valid: an expression that converts into a `Time`. |
/// | `#[message(codec = BALL_CODEC)]` | How it becomes bytes: a constant `Codec<Self>`. |
/// | `#[message(crate = other::path)]` | Where `nuclear_ros` is, if it was renamed. |
#[proc_macro_derive(Message, attributes(message))]
pub fn derive_message(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    expand(input)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    stamp: Option<Expr>,
    codec: Option<Expr>,
    library: Option<Path>,
}

impl Options {
    fn of(input: &DeriveInput) -> syn::Result<Self> {
        let mut options = Self::default();
        for attribute in &input.attrs {
            if !attribute.path().is_ident("message") {
                continue;
            }
            attribute.parse_nested_meta(|option| {
                let repeated = if option.path.is_ident("name") {
                    options.name.replace(option.value()?.parse()?).is_some()
                } else if option.path.is_ident("stamp") {
                    options.stamp.replace(option.value()?.parse()?).is_some()
                } else if option.path.is_ident("codec") {
                    options.codec.replace(option.value()?.parse()?).is_some()
                } else if option.path.is_ident("crate") {
                    options.library.replace(option.value()?.parse()?).is_some()
                } else {
                    return Err(option.error("expected `name`, `stamp`, `codec` or `crate`"));
                };
                if repeated {
                    return Err(option.error("this option is given twice"));
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return Err(syn::Error::new_spanned(
            lifetime,
            "a message outlives its emitter, so it cannot borrow: own the data, or hold it in an `Arc`",
        ));
    }
    let options = Options::of(&input)?;
    let library = options.library.unwrap_or(parse_quote!(::nuclear_ros));

    let name = options.name.map(|name| {
        quote! {
            fn name() -> &'static str { #name }
        }
    });
    let stamp = options.stamp.map(|stamp| {
        quote! {
            fn stamp(&self) -> ::core::option::Option<#library::Time> {
                ::core::option::Option::Some(::core::convert::Into::into(#stamp))
            }
        }
    });
    let stamped = stamp.is_some();
    let codec = options.codec.map(|codec| {
        quote! {
            const CODEC: ::core::option::Option<#library::Codec<Self>> =
                ::core::option::Option::Some(#codec);
        }
    });

    if input.generics.type_params().next().is_some() {
        let shareable = parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static);
        input
            .generics
            .make_where_clause()
            .predicates
            .push(shareable);
    }
    let message = &input.ident;
    let (parameters, arguments, conditions) = input.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #library::Message for #message #arguments #conditions {
            const STAMPED: bool = #stamped;
            #codec
            #name
            #stamp

            fn as_debug(&self) -> ::core::option::Option<&dyn ::core::fmt::Debug> {
                #[allow(unused_imports)]
                use #library::__private::NotDebug as _;
                #library::__private::MaybeDebug(self).get()
            }
        }
    })
}
