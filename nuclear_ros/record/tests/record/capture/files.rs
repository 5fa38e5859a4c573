//! Captures that no longer fit the code, and files that are no sound capture.

use super::*;
use nuclear_ros::record::capture::Rerun;
use nuclear_ros::{Last, Time, With};
use std::fs;

fn captured() -> TempDir {
    let (plant, folder) = capturing(Divider);
    run_orders(plant, &["a word"]);
    folder
}

fn refusal<Signature>(reaction: impl Rerun<(), Signature, Output = ()>) -> String {
    let error = only_capture(&captured()).rerun(&mut (), reaction);
    error.unwrap_err().to_string()
}

#[test]
fn another_signature_is_refused_with_both_signatures() {
    assert!(refusal(|(): &(), _: Trigger<Order>, _: Time| ()).ends_with(
        ".capture.mcap: Divider::divide(Trigger<Order>) does not fit fn(Trigger<Order>, Time): \
         its count of parameters was 1, and is now 2"
    ));
    assert!(
        refusal(|(): &(), _: Trigger<Share>| ())
            .ends_with("parameter 1: expected Share, found Order")
    );
    assert!(refusal(|(): &(), _: Time| ()).ends_with("expected a time, found Order"));
    assert!(
        refusal(|(): &(), _: nuclear_ros::Emit<Share>| ())
            .ends_with("expected nothing more, found Order")
    );
}

#[test]
fn another_version_or_shape_of_a_message_is_refused() {
    {
        #[derive(Message, Serialize, Deserialize)]
        #[message(codec = record::msgpack().version(2))]
        struct Order(String);
        let error = refusal(|(): &(), _: Trigger<Order>| ());
        let expected = "Order was saved as msgpack version 1, and is now msgpack version 2";
        assert!(error.ends_with(expected), "{error}");
    }
    #[derive(Message, Serialize, Deserialize)]
    #[message(codec = record::msgpack())]
    struct Order(u8);
    assert!(refusal(|(): &(), _: Trigger<Order>| ()).contains("Order no longer decodes"));
}

#[test]
fn a_fix_may_change_the_word_around_a_message_or_move_its_type() {
    #[derive(Message, Serialize, Deserialize)]
    #[message(codec = record::msgpack())]
    struct Order(String);
    let look = |(): &(), orders: Option<Last<4, With<Order>>>| orders.unwrap()[0].0.clone();
    assert_eq!(
        only_capture(&captured()).rerun(&mut (), look).unwrap(),
        "a word"
    );
}

#[test]
fn any_mcap_reader_finds_the_message() {
    let bytes = fs::read(only_file(&captured())).unwrap();
    let messages = Vec::from_iter(
        mcap::MessageStream::new(&bytes)
            .unwrap()
            .map(Result::unwrap),
    );
    let [message] = &messages[..] else {
        panic!("{messages:?}")
    };
    let channel = &message.channel;
    assert_eq!(
        (&*channel.topic, &*channel.message_encoding),
        ("parameter1", "msgpack")
    );
    assert_eq!(channel.schema.as_ref().unwrap().name, "Order");
    assert_eq!(*message.data, *b"\xa6a word");
}

#[test]
fn a_later_format_and_a_file_that_is_no_capture_are_refused() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("a.mcap");
    let error = || Capture::open(&file).unwrap_err().to_string();
    assert!(error().contains("a.mcap: No such file"), "{}", error());
    for (name, expected) in [
        (
            "nuclear_ros.capture",
            "its format is 2, and this release reads format 1",
        ),
        ("other", "it is an MCAP file, but not a capture"),
    ] {
        let mut writer = mcap::Writer::new(fs::File::create(&file).unwrap()).unwrap();
        let metadata = [("version".to_owned(), "2".to_owned())].into();
        let name = name.to_owned();
        writer
            .write_metadata(&mcap::records::Metadata { name, metadata })
            .unwrap();
        writer.finish().unwrap();
        assert!(error().contains(expected), "{}", error());
    }
}

#[test]
fn a_damaged_capture_is_refused_or_gives_the_message_that_was_saved() {
    let folder = captured();
    let file = only_file(&folder);
    let sound = fs::read(&file).unwrap();
    let look = |(): &(), order: Trigger<Order>| order.0.clone();
    let mut refused = 0;
    for at in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[at] ^= 0x11;
        for bytes in [&flipped, &sound[..at]] {
            fs::write(&file, bytes).unwrap();
            match Capture::open(&file).and_then(|capture| capture.rerun(&mut (), look)) {
                Ok(order) => assert_eq!(order, "a word"),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > sound.len() / 2);
}
