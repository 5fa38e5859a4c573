// The two ends of the mirror cases, written for rclcpp.
#include "publisher.hpp"
#include "subscriber.hpp"

Image image_of(const stopwatch::Request& request) {
    Image image;
    if (request.case_name == "mirror_small") return image;
    if (request.case_name != "mirror_image") throw request.unknown();
    image.width = 640;
    image.height = 480;
    image.encoding = "rgb8";
    image.step = 3 * image.width;
    image.data.resize(image.step * image.height, 1);
    return image;
}

void measure(const stopwatch::Request& request) {
    auto image = image_of(request);
    const Session session;
    if (request.variant == "single_threaded") return publish(request.plan, std::move(image));
    if (request.variant == "subscriber") return subscribe(request.plan, image.data.size());
    throw request.unknown();
}

int main(int argc, char** argv) { return stopwatch::run(argc, argv, measure); }
