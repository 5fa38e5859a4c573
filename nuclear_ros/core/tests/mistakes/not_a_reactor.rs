struct Detector;

fn main() {
    let _ = nuclear_ros::PowerPlant::builder().install(Detector);
}
