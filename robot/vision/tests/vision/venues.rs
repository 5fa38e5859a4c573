//! Learning a venue's colours from frames with boxes.

use darwin_field::Dimensions;
use darwin_vision::{
    self as vision, BallSettings, Circle, Image, LookUpTable, Palette, Rgb, Scene,
};
use nuclear_ros::{ConfigFile, Configuration};

const BOXES: &str = "image,label,xmin,ymin,xmax,ymax\na.png,ball,60,70,100,110\n";
const CARPET: Rgb = [50, 80, 150];
const BALL: Rgb = [220, 30, 60];

fn venue(ball: Circle, colour: Rgb) -> Image {
    let scene = Scene::field(200, 150, 150).block(0..200, 30..150, CARPET);
    scene.ball(ball, colour).noise(5, 1).into_image()
}

fn learn(colour: Rgb, boxes: &str) -> Result<Palette, String> {
    let folder = tempfile::tempdir().unwrap();
    let (frame, file) = (
        venue(Circle::new(80.0, 90.0, 20.0), colour),
        folder.path().join("boxes.csv"),
    );
    image::save_buffer(
        folder.path().join("a.png"),
        frame.bytes(),
        200,
        150,
        image::ColorType::Rgb8,
    )
    .unwrap();
    std::fs::write(&file, boxes).unwrap();
    let labels = vision::read_labels(&file).map_err(|it| it.to_string())?;
    vision::learn_palette(folder.path(), &labels).map_err(|it| it.to_string())
}

#[test]
fn a_red_ball_on_blue_carpet_is_found_once_its_file_is_loaded() {
    let ball = Circle::new(150.0, 60.0, 9.0);
    let balls = |palette: &Palette| {
        let view = vision::find_field(&vision::classify(
            &venue(ball, BALL),
            &LookUpTable::new(palette),
        ));
        vision::find_balls(&view, &BallSettings::default(), &Dimensions::default()).balls
    };
    assert_eq!(balls(&Palette::default()), []);
    for boxes in [
        BOXES.to_owned(),
        format!("{BOXES}a.png,field,0,120,200,150\n"),
    ] {
        let palette: Configuration<Palette> =
            learn(BALL, &boxes).unwrap().to_yaml().parse().unwrap();
        palette.check().unwrap();
        assert!(balls(&palette)[0].outline.centre.distance(ball.centre) < 1.0);
    }
}

#[test]
fn boxes_from_a_spreadsheet_give_the_same_palette() {
    let saved = "\u{feff}Boxes;;\r\n\r\nLabel;Image;xmin;ymin;xmax;ymax;note\r\n# checked\r\n\
                 Ball; a.png ;60,0;70;100;110;\r\n;;;;;;\r\nrobot;absent.png;1;2;3;4;";
    assert_eq!(learn(BALL, saved).unwrap(), learn(BALL, BOXES).unwrap());
}

#[test]
fn bad_boxes_are_refused_with_their_cause() {
    for (colour, from, to, cause) in [
        (BALL, "xmin", "left", "names the columns"),
        (BALL, "70", "high", "line 2: ymin must be a number"),
        (BALL, "70", "\"1,070\"", "thousands or decimals"),
        (BALL, "100,110", "40,40", "must not be less than"),
        (BALL, ",ball", ",robot", "no box is labelled `ball`"),
        (BALL, "a.png", "b.png", "cannot use the frame"),
        (BALL, "60,70,100,110", "0.3,0.4,0.5,0.7", "in pixels"),
        (BALL, "60,70,100,110", "0,100,30,130", "too like the carpet"),
        ([240; 3], "", "", "the ball has hardly any colour"),
    ] {
        let error = learn(colour, &BOXES.replace(from, to)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
