//! A robot's look: the URDF's boxes, with a round head and two eyes.

use darwin_body::{Body, Joint};
use glam::{Affine3A, Vec3A};

use super::light::Rgb;
use super::painter::Painter;
use super::scene::Figure;

const SHELL: Rgb = [72, 76, 84];
const SERVO: Rgb = [36, 36, 38];
const BRACKET: Rgb = [184, 189, 194];
const EYE: Rgb = [60, 140, 255];

impl Figure {
    pub(super) fn position(&self) -> Vec3A {
        self.torso.translation
    }

    pub(super) fn draw_shadow(&self, painter: &mut Painter) {
        painter.shadow(self.position(), 0.14, 0.3);
    }

    /// A robot does not see its own head.
    pub(super) fn draw(&self, painter: &mut Painter, is_viewer: bool) {
        let links = self.links.iter().map(|(joint, pose)| (Some(joint), pose));
        let mut parts: Vec<_> = (links.chain([(None, &self.torso)]))
            .filter(|(joint, _)| !(is_viewer && is_of_head(*joint)))
            .map(|(joint, pose)| {
                let centre = Body::darwin().link(joint).bounds.centre;
                let centre = pose.transform_point3a([centre.x, centre.y, centre.z].into());
                (centre.distance(painter.view.eye), joint, pose, centre)
            })
            .collect();
        parts.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, joint, pose, translation) in parts {
            if joint == Some(Joint::HeadTilt) {
                draw_head(painter, pose);
                continue;
            }
            let size: [f32; 3] = Body::darwin().link(joint).bounds.size.into();
            let centred = Affine3A {
                translation,
                ..*pose
            };
            painter.cuboid(&centred, size.into(), colour(joint));
        }
    }
}

fn is_of_head(joint: Option<Joint>) -> bool {
    matches!(joint, Some(Joint::HeadPan | Joint::HeadTilt))
}

fn draw_head(painter: &mut Painter, pose: &Affine3A) {
    let at = |x, y, z| pose.transform_point3a(Vec3A::new(x, y, z));
    let centre = at(-0.008, 0.0, 0.022);
    painter.sphere(centre, 0.044, SHELL, Vec3A::ZERO);
    for eye in [0.019, -0.019].map(|y| at(0.024, y, 0.018)) {
        if (eye - centre).dot(painter.view.eye - eye) > 0.0 {
            painter.sphere(eye, 0.01, EYE, Vec3A::ZERO);
        }
    }
}

fn colour(joint: Option<Joint>) -> Rgb {
    use Joint::*;
    match joint {
        None | Some(LeftElbow | RightElbow | LeftKnee | RightKnee) => SHELL,
        Some(LeftShoulderRoll | RightShoulderRoll | LeftHipRoll | RightHipRoll) => SERVO,
        Some(LeftAnklePitch | RightAnklePitch) => SERVO,
        Some(_) => BRACKET,
    }
}
