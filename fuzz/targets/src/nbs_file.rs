//! Two bytes that give the length of an index, that index, and then an NBS file.

use std::fs;
use std::path::Path;

use nuclear_ros::Time;
use nuclear_ros::record::Summary;
use nuclear_ros::record::nbs::{self, Packet, Reader, Writer};

pub(crate) fn run(input: &[u8]) -> bool {
    let Some((&length, rest)) = input.split_first_chunk() else {
        return false;
    };
    let (index, contents) = rest.split_at(rest.len().min(u16::from_le_bytes(length).into()));
    let (folder, path) = crate::scratch("in.nbs", contents);
    fs::write(path.with_added_extension("idx"), index).unwrap();
    match Summary::of(&path, &["Ping"]) {
        Ok(summary) => assert!(!summary.to_string().is_empty()),
        Err(error) => return crate::refused(error),
    }
    let Some(mut packets) = read(&path) else {
        return false;
    };

    // A new index loses nothing of the old, and is sound.
    nbs::rebuild_index(&path, |_| ()).unwrap();
    assert!(!nbs::rebuild_index(&path, |_| ()).unwrap());
    assert_eq!(read(&path).as_ref(), Some(&packets));

    // What was read can be written, and reads as the same.
    packets.retain(|packet| packet.stamp >= Time::ZERO);
    let copy = folder.path().join("out.nbs");
    write(&copy, &packets);
    assert_eq!(read(&copy).as_ref(), Some(&packets));
    !packets.is_empty()
}

fn read(path: &Path) -> Option<Vec<Packet>> {
    Reader::open([path]).and_then(Result::from_iter).ok()
}

fn write(path: &Path, packets: &[Packet]) {
    let mut writer = Writer::create(path).unwrap();
    packets.iter().for_each(|it| writer.write(it).unwrap());
    writer.flush().unwrap();
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let ping =
        |at, payload: &str| Packet::new(nbs::type_hash("Ping"), Time::from_nanos(at), payload);
    let packets = [ping(1000, "hello"), ping(5000, ""), ping(9000, "☢ inside")];
    let folder = tempfile::tempdir().unwrap();
    let seed =
        |index: &[u8], file: &[u8]| [&(index.len() as u16).to_le_bytes(), index, file].concat();
    let mut seeds = Vec::new();
    for name in ["plain.nbs", "packed.nbs.gz"] {
        let path = folder.path().join(name);
        write(&path, &packets);
        let index = fs::read(path.with_added_extension("idx")).unwrap();
        let file = fs::read(path).unwrap();
        // The fuzzer can get nowhere with a compressed index, and a plain one is read too.
        let mut plain = Vec::new();
        std::io::copy(&mut flate2::read::GzDecoder::new(&*index), &mut plain).unwrap();
        seeds.extend([seed(&index, &file), seed(&plain, &file)]);
    }
    seeds
}
