//! The CPU time that each stage of vision takes for a frame.
//!
//! It times rendered frames, or with a folder as its argument, the frames in that.

#[expect(dead_code, reason = "the truth about each frame is for the tests")]
#[path = "../tests/vision/stage.rs"]
mod stage;

use std::hint::black_box;

use darwin_field::Dimensions;
use darwin_vision::{self as vision, Image, LookUpTable, Palette};
use rustix::time::{ClockId, clock_gettime};

const RENDERED_FRAMES: usize = 300;
const STAGES: [&str; 8] = [
    "classify",
    "boundary",
    "ball",
    "posts",
    "lines",
    "obstacles",
    "all stages",
    "to RGB",
];

/// Runs `work`, and adds the microseconds of this thread's CPU time that it took to `times`.
fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let now = || {
        let time = clock_gettime(ClockId::ThreadCPUTime);
        time.tv_sec as f64 * 1e6 + time.tv_nsec as f64 / 1e3
    };
    let start = now();
    let result = black_box(work());
    times.push(now() - start);
    result
}

fn frames() -> Box<dyn Iterator<Item = Image>> {
    match std::env::args().skip(1).find(|it| !it.starts_with('-')) {
        Some(folder) => {
            let files = vision::list_frames(folder.as_ref()).expect("the folder has frames");
            Box::new(files.into_iter().flat_map(|file| vision::read_frame(&file)))
        }
        None => {
            let mut stage = stage::Stage::new(1);
            Box::new((0..RENDERED_FRAMES).map(move |_| stage.shoot().image))
        }
    }
}

fn main() {
    let (table, field) = (LookUpTable::new(&Palette::default()), Dimensions::default());
    let (balls, lines, obstacles) = Default::default();
    let mut times: [Vec<f64>; STAGES.len()] = Default::default();
    let mut last = None;
    for image in frames() {
        if last.is_none() {
            // The table is filled in when it is first used.
            vision::classify(&image, &table);
        }
        let classified = timed(&mut times[0], || vision::classify(&image, &table));
        let view = timed(&mut times[1], || vision::find_field(&classified));
        timed(&mut times[2], || vision::find_balls(&view, &balls, &field));
        timed(&mut times[3], || vision::find_posts(&view, &field));
        timed(&mut times[4], || vision::find_lines(&view, &lines, &field));
        timed(&mut times[5], || vision::find_obstacles(&view, &obstacles));
        let all = times[..6].iter().filter_map(|stage| stage.last()).sum();
        times[6].push(all);
        // For scale: what converting the whole of a YUYV frame would cost.
        timed(&mut times[7], || image.pixels());
        last = Some(image);
    }
    let last = last.expect("a frame could be read");
    let mut tables = Vec::new();
    for _ in 0..5 {
        timed(&mut tables, || {
            vision::classify(&last, &LookUpTable::new(table.palette()))
        });
    }

    println!(
        "{:12}{:>8}{:>8}{:>8}  (µs, {} frames)",
        "",
        "median",
        "90%",
        "99%",
        times[0].len()
    );
    for (name, mut times) in STAGES
        .into_iter()
        .zip(times)
        .chain([("a new table", tables)])
    {
        times.sort_by(f64::total_cmp);
        let [median, high, highest] = [50, 90, 99].map(|it| times[times.len() * it / 100]);
        println!("{name:12}{median:8.0}{high:8.0}{highest:8.0}");
    }
}
